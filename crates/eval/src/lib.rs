//! Exact CMC, ROC, EER and open-set rates, with intervals and score files.
