//! Face recognition that learns from your own images on a CPU, with no pretrained network.
