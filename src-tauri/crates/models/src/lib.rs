//! The model catalog: download, verification, import and quantization.
