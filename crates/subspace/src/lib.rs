//! PCA, LDA, PCLDA, kernel PCA, whitening and kernels.
