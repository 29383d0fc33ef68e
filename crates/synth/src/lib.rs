//! Seeded rendered faces with known eyes, for demos and tests.
