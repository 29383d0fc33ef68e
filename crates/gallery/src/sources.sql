-- Apart from `faces`, so that a search does not read them.
CREATE TABLE sources (
    face     INTEGER PRIMARY KEY REFERENCES faces ON DELETE CASCADE,
    path     BLOB NOT NULL,    -- the photo's absolute path: UTF-8, or on Unix any bytes
    box      BLOB NOT NULL,    -- x, y, width, height as little-endian f32
    checksum INTEGER NOT NULL  -- CRC-32 of the path, then the box
) STRICT;
