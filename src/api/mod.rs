//! The compiler object.
