//! Feature and score fusion: z-scores, sum rule, LLR, SFFS, PLSR and cohort normalisation.
