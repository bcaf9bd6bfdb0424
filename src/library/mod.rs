//! Routines.
