//! Straight and curvature Gabor filter banks, and their features.
