"""ML-KEM (FIPS 203), fast on every class of hardware. Only the names exported here are public."""

from ._device_array import DeviceArray
from ._errors import (
    BatchError,
    Error,
    FileError,
    InvalidKeyError,
    KeyFormatError,
    LengthError,
    PasswordError,
    RandomError,
    TargetError,
    UnsupportedError,
)
from ._kem import Encapsulation, Kem
from ._keys import KemPrivateKey, KemPublicKey
from ._ring import Ring
from ._version import __version__ as __version__

__all__ = [
    "BatchError",
    "DeviceArray",
    "Encapsulation",
    "Error",
    "FileError",
    "InvalidKeyError",
    "Kem",
    "KemPrivateKey",
    "KemPublicKey",
    "KeyFormatError",
    "LengthError",
    "PasswordError",
    "RandomError",
    "Ring",
    "TargetError",
    "UnsupportedError",
]
