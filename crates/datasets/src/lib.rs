//! Layouts and splits of ORL, Yale B, LFW, FERET and FRGC.
