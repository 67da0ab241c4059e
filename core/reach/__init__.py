"""Whether and how someone may be reached by phone: opting out, manners, and the spending cap."""
