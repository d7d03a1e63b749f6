//! HEIC by the system's libheif. It is loaded when it is needed, so Carrel also runs without it.
//! Its programs can't stand in: they write files, which the sandbox forbids.

#![allow(unsafe_code)]

use std::{
    ffi::{c_char, c_int, c_void},
    marker::PhantomData,
    ptr, slice,
    sync::LazyLock,
};

use libloading::{Library, Symbol};

use super::{
    Result,
    file::{Decoded, check_size, from_samples},
};
use crate::{DocumentError, Format};

const NAMES: &[&str] = if cfg!(windows) { &["heif.dll", "libheif.dll"] } else { &["libheif.so.1"] };
const DAMAGED: DocumentError = DocumentError::Damaged(Format::Heic);

// From libheif's `heif.h`.
const COLORSPACE_RGB: c_int = 1;
const CHROMA_INTERLEAVED_RGBA: c_int = 11;
const CHANNEL_INTERLEAVED: c_int = 10;
const COMPRESSION_HEVC: c_int = 1;
const SUBERROR_END_OF_DATA: c_int = 100;

type Pointer = *mut c_void;

#[repr(C)]
struct Status {
    code: c_int,
    subcode: c_int,
    message: *const c_char,
}

impl Status {
    fn check(self) -> Result<()> {
        match self {
            Self { code: 0, .. } => Ok(()),
            Self { subcode: SUBERROR_END_OF_DATA, .. } => Err(DocumentError::Truncated),
            _ => Err(DAMAGED),
        }
    }
}

static LIBRARY: LazyLock<Option<Library>> = LazyLock::new(|| {
    // SAFETY: loading libheif only registers its codecs.
    let library = NAMES.iter().find_map(|name| unsafe { Library::new(*name) }.ok())?;
    // SAFETY: this is the type of `heif_init`, which takes null for its defaults. It loads the
    // codecs that are packaged apart, and is missing from versions that have none.
    unsafe {
        if let Ok(init) = library.get::<unsafe extern "C" fn(Pointer) -> Status>("heif_init") {
            init(ptr::null_mut());
        }
    }
    Some(library)
});

/// # Safety
/// `T` must be the function's type.
unsafe fn function<T>(name: &str) -> Result<Symbol<'static, T>> {
    // SAFETY: the caller vouches for the type.
    let found = LIBRARY.as_ref().and_then(|library| unsafe { library.get(name) }.ok());
    found.ok_or(DocumentError::NoHeicDecoder)
}

/// Calls a function of the library, given the types of its arguments and of its result.
macro_rules! call {
    ($name:ident($($argument:expr => $type:ty),*) -> $result:ty) => {
        function::<unsafe extern "C" fn($($type),*) -> $result>(stringify!($name))?($($argument),*)
    };
}

/// One of the library's objects, which may point into the file, and the function that frees it.
struct Owned<'file>(Pointer, &'static str, PhantomData<&'file [u8]>);

impl Owned<'_> {
    fn freed_by(function: &'static str) -> Self {
        Self(ptr::null_mut(), function, PhantomData)
    }
}

impl Drop for Owned<'_> {
    fn drop(&mut self) {
        // SAFETY: each of these functions takes the object alone, and nothing uses it afterwards.
        unsafe {
            if let Ok(free) = function::<unsafe extern "C" fn(Pointer)>(self.1)
                && !self.0.is_null()
            {
                free(self.0);
            }
        }
    }
}

/// The file's context, and the identifiers of its pictures.
fn open(bytes: &[u8]) -> Result<(Owned<'_>, Vec<u32>)> {
    let mut context = Owned::freed_by("heif_context_free");
    // SAFETY: the types are those of `heif.h`. The bytes outlive the context, and the library
    // writes no more identifiers than it is told that there is room for.
    unsafe {
        if call!(heif_have_decoder_for_format(COMPRESSION_HEVC => c_int) -> c_int) == 0 {
            return Err(DocumentError::NoHeicDecoder);
        }
        context.0 = call!(heif_context_alloc() -> Pointer);
        call!(heif_context_read_from_memory_without_copy(
            context.0 => Pointer, bytes.as_ptr() => *const u8, bytes.len() => usize,
            ptr::null_mut() => Pointer
        ) -> Status)
        .check()?;
        let count =
            call!(heif_context_get_number_of_top_level_images(context.0 => Pointer) -> c_int);
        let mut pictures = vec![0; usize::try_from(count).map_err(|_| DAMAGED)?];
        call!(heif_context_get_list_of_top_level_image_IDs(
            context.0 => Pointer, pictures.as_mut_ptr() => *mut u32, count => c_int
        ) -> c_int);
        Ok((context, pictures))
    }
}

pub(super) fn count(bytes: &[u8]) -> Result<usize> {
    Ok(open(bytes)?.1.len())
}

/// The library turns the picture as the file asks.
pub(super) fn decode(bytes: &[u8], index: usize) -> Result<Decoded> {
    let (context, pictures) = open(bytes)?;
    let picture = *pictures.get(index).ok_or(DAMAGED)?;
    let mut handle = Owned::freed_by("heif_image_handle_release");
    let mut image = Owned::freed_by("heif_image_release");
    let size = |width: c_int, height: c_int| {
        let size = (width.max(0).unsigned_abs(), height.max(0).unsigned_abs());
        check_size(size, Format::Heic).map(|()| size)
    };
    // SAFETY: the types are those of `heif.h`, and each object is used only once it was made. A
    // plane has `height` rows, `stride` bytes apart, and lives as long as its image.
    unsafe {
        call!(heif_context_get_image_handle(
            context.0 => Pointer, picture => u32, &raw mut handle.0 => *mut Pointer
        ) -> Status)
        .check()?;
        size(
            call!(heif_image_handle_get_width(handle.0 => Pointer) -> c_int),
            call!(heif_image_handle_get_height(handle.0 => Pointer) -> c_int),
        )?;
        call!(heif_decode_image(
            handle.0 => Pointer, &raw mut image.0 => *mut Pointer, COLORSPACE_RGB => c_int,
            CHROMA_INTERLEAVED_RGBA => c_int, ptr::null_mut() => Pointer
        ) -> Status)
        .check()?;
        let (width, height) = size(
            call!(heif_image_get_width(image.0 => Pointer, CHANNEL_INTERLEAVED => c_int) -> c_int),
            call!(heif_image_get_height(image.0 => Pointer, CHANNEL_INTERLEAVED => c_int) -> c_int),
        )?;
        let mut stride: c_int = 0;
        let plane = call!(heif_image_get_plane_readonly(
            image.0 => Pointer, CHANNEL_INTERLEAVED => c_int, &raw mut stride => *mut c_int
        ) -> *const u8);
        let (stride, length) = (usize::try_from(stride).unwrap_or(0), 4 * width as usize);
        if plane.is_null() || stride < length {
            return Err(DAMAGED);
        }
        let mut samples = Vec::with_capacity(length * height as usize);
        for row in 0..height as usize {
            samples.extend_from_slice(slice::from_raw_parts(plane.add(row * stride), length));
        }
        Ok((from_samples(width, height, samples).ok_or(DAMAGED)?, None))
    }
}
