"""The exceptions and warnings. Each message names the file, the cause and the remedy."""

__all__ = [
    "DetectorError",
    "Error",
    "FileError",
    "GaborfaceWarning",
    "GalleryError",
    "InputError",
    "MemoryLimitError",
    "MissingFileError",
    "MissingPhotoError",
    "ModelError",
    "NoFaceError",
    "NotEnrolledError",
    "PhotoError",
    "RecipeError",
    "SeveralFacesError",
]


class Error(Exception):
    """The base of this package's exceptions."""


class InputError(Error, ValueError):
    """An array, a label or a setting cannot be used."""


class RecipeError(InputError):
    """There is no such recipe, or its text is not valid."""


class FileError(Error, OSError):
    """A file cannot be read or written, or holds something that would be lost."""


class MissingFileError(FileError, FileNotFoundError):
    """There is no such file."""


class PhotoError(Error):
    """A photo cannot be decoded, or its face cannot be used."""


class MissingPhotoError(PhotoError, MissingFileError):
    """There is no such photo, folder or list."""


class NoFaceError(PhotoError):
    """A photo must be of one person, and shows no face."""


class SeveralFacesError(PhotoError):
    """A photo must be of one person, and shows several faces of similar size."""


class DetectorError(Error):
    """The face detector's weights cannot be read or downloaded."""


class ModelError(Error):
    """A model is damaged, has no threshold, or was given another model's templates."""


class GalleryError(Error):
    """A gallery is closed, empty or damaged, or refuses a change."""


class NotEnrolledError(GalleryError, LookupError):
    """The gallery has no such person or face."""


class MemoryLimitError(Error, MemoryError):
    """A training would not fit in memory, and was not started."""


class GaborfaceWarning(UserWarning):
    """A photo was left out or looks mislabelled, or the data does not suit the method."""
