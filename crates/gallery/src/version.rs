/// The version of the gallery's schema that this build writes. It reads this and all earlier ones,
/// and migrates a gallery when it first changes it.
pub const SCHEMA_VERSION: i32 = 2;
