//! Keys and the encrypted database.
