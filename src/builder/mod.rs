//! The Builder.
