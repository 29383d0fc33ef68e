CREATE TABLE model (
    id         INTEGER PRIMARY KEY CHECK (id = 1),
    learned_at INTEGER,       -- faces enrolled when it was learned; NULL for a trained model
    bytes      BLOB NOT NULL, -- a model's file
    provisional INTEGER       -- 1 until the first faces decide which model suits them
) STRICT;

CREATE TABLE faces (
    id       INTEGER PRIMARY KEY AUTOINCREMENT,
    name     TEXT NOT NULL,
    taught   INTEGER NOT NULL,  -- 1 if the model was learned from this face
    checksum INTEGER NOT NULL,  -- CRC-32 of the name, then the template
    template BLOB NOT NULL
) STRICT;
CREATE INDEX faces_by_name ON faces (name);

CREATE TABLE portraits (
    face        INTEGER PRIMARY KEY REFERENCES faces ON DELETE CASCADE,
    fingerprint BLOB NOT NULL,     -- 128 bits that copies nearly share
    width       INTEGER NOT NULL,
    height      INTEGER NOT NULL,
    eyes        BLOB,              -- x, y, x, y as little-endian f32; NULL for a ready-made crop
    checksum    INTEGER NOT NULL,  -- CRC-32 of the eyes, the pixels and the details
    pixels      BLOB NOT NULL,     -- grey bytes, row by row
    details     BLOB               -- the five landmarks, colour and outside vectors: see details.rs
) STRICT;
CREATE INDEX portraits_by_fingerprint ON portraits (fingerprint);
CREATE INDEX ready_made_crops ON portraits (face) WHERE eyes IS NULL;
