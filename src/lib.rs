//! spvisel
