"""Loads the program, and gives it the modules and the surroundings of a process."""
