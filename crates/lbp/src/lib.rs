//! Local binary patterns: codes, mappings and cell histograms.
