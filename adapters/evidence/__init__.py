"""Where pictures, clips and packets are kept, and how they are checked."""
