"""What Doorstep says, as data: a folder for each language, a file for each job."""
