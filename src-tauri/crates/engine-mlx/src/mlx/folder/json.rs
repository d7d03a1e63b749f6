//! A JSON object whose errors name the file and the field.

use std::{fs, io, ops::RangeInclusive, path::Path};

use serde::de::DeserializeOwned;
use serde_json::{Map, Value};

use crate::mlx::error::{Error, Result};

#[derive(Debug, Clone)]
pub struct Json {
    file: &'static str,
    fields: Map<String, Value>,
}

impl Json {
    pub fn read(folder: &Path, file: &'static str) -> Result<Self> {
        let text =
            fs::read_to_string(folder.join(file)).map_err(|cause| Error::file(file, cause))?;
        Self::parse(file, &text)
    }

    /// A file that isn't there has no fields.
    pub fn read_optional(folder: &Path, file: &'static str) -> Result<Self> {
        Self::parse(file, read_if_present(folder, file)?.as_deref().unwrap_or("{}"))
    }

    fn parse(file: &'static str, text: &str) -> Result<Self> {
        let fields = serde_json::from_str(text).map_err(|cause| Error::file(file, cause))?;
        Ok(Self { file, fields })
    }

    /// Null counts as absent.
    pub fn optional<T: DeserializeOwned>(&self, field: &str) -> Result<Option<T>> {
        let value = self.fields.get(field).filter(|value| !value.is_null());
        value.map(|value| T::deserialize(value).map_err(|_| self.invalid(field))).transpose()
    }

    pub fn required<T: DeserializeOwned>(&self, field: &str) -> Result<T> {
        self.optional(field)?.ok_or_else(|| self.invalid(field))
    }

    pub fn or<T: DeserializeOwned>(&self, field: &str, default: T) -> Result<T> {
        Ok(self.optional(field)?.unwrap_or(default))
    }

    /// A number in `allowed`, which is required unless it has a default.
    pub fn within<T: DeserializeOwned + PartialOrd>(
        &self,
        field: &str,
        allowed: RangeInclusive<T>,
        default: Option<T>,
    ) -> Result<T> {
        let number = self.optional(field)?.or(default);
        number.filter(|number| allowed.contains(number)).ok_or_else(|| self.invalid(field))
    }

    pub fn object(&self, field: &str) -> Result<Option<Self>> {
        Ok(self.optional(field)?.map(|fields| Self { file: self.file, fields }))
    }

    /// The fields that hold objects.
    pub fn objects(&self) -> impl Iterator<Item = (&str, Self)> {
        self.fields.iter().filter_map(|(field, value)| {
            Some((field.as_str(), Self { file: self.file, fields: value.as_object()?.clone() }))
        })
    }

    /// These fields, overridden by those of the object in `field`.
    pub fn overlaid_by(&self, field: &str) -> Result<Self> {
        let mut merged = self.clone();
        let inner = self.object(field)?.into_iter().flat_map(|inner| inner.fields);
        merged.fields.extend(inner.filter(|(_, value)| !value.is_null()));
        Ok(merged)
    }

    pub fn invalid(&self, field: &str) -> Error {
        Error::Field { file: self.file, field: field.into() }
    }
}

pub fn read_if_present(folder: &Path, file: &str) -> Result<Option<String>> {
    match fs::read_to_string(folder.join(file)) {
        Ok(text) => Ok(Some(text)),
        Err(cause) if cause.kind() == io::ErrorKind::NotFound => Ok(None),
        Err(cause) => Err(Error::file(file, cause)),
    }
}
