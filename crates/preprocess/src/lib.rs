//! Face alignment by two eyes, and Tan-Triggs lighting normalisation.
