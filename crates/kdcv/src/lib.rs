//! Discriminative common vectors, linear and kernel.
