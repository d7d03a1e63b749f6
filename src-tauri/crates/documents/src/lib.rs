//! Bytes to pages of text with positions, and page images.
