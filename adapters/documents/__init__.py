"""Files that Doorstep sends: calendar invitations and printable forms."""
