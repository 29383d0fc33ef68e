//! Faces and eyes in a photo, by YuNet.
