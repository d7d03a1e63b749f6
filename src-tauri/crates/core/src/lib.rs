//! The one facade for the window and the command line.
