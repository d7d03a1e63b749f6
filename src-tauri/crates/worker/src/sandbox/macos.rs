//! The system's sandbox. Services stay reachable, because Metal and Vision work through them.

#![allow(unsafe_code)]

use std::{
    env,
    ffi::{CStr, CString, c_char, c_int},
    io,
    os::unix::ffi::OsStrExt,
    path::PathBuf,
    ptr,
};

use super::Grants;

const PROFILE: &str = r#"(version 1)
(allow default)
(deny network* file-read-data file-write* appleevent-send lsopen)
(deny mach-lookup (global-name "com.apple.SecurityServer") (global-name "com.apple.securityd.xpc")
  (global-name "com.apple.pasteboard.1") (global-name-prefix "com.apple.nsurlsession"))
(allow file-read-data (literal "/") (subpath "/System/Library") (subpath "/System/Cryptexes")
  (subpath "/System/Volumes/Preboot") (subpath "/usr") (subpath "/bin") (subpath "/Library")
  (subpath "/private/var/db") (subpath "/dev"))
(allow file-write-data (literal "/dev/null"))
"#;

unsafe extern "C" {
    fn sandbox_init_with_parameters(
        profile: *const c_char,
        flags: u64,
        parameters: *const *const c_char,
        error: *mut *mut c_char,
    ) -> c_int;
}

pub fn is_sandbox_whole() -> bool {
    true
}

pub fn confine(grants: &Grants) -> io::Result<()> {
    // MLX's kernels lie beside the worker, among the bundle's resources, or where they were built.
    let own_folder = env::current_exe()?.with_file_name("");
    let own = [own_folder.join("../Resources"), own_folder]
        .into_iter()
        .chain(env::home_dir().map(|it| it.join(".mlx")));
    let readable = own.chain(grants.paths.clone()).map(|path| ("file-read-data", path));
    let writable = [system_cache(), vision_cache(), grants.output.clone()].into_iter().flatten();
    let writable = writable.map(|path| ("file-read-data file-write*", path));

    // Paths go in as parameters, so that none needs quoting.
    let (mut profile, mut parameters) = (PROFILE.to_owned(), Vec::new());
    for (number, (access, path)) in readable.chain(writable).enumerate() {
        let Ok(path) = path.canonicalize() else { continue };
        profile += &format!("(allow {access} (subpath (param \"P{number}\")))\n");
        parameters.extend([
            CString::new(format!("P{number}"))?,
            CString::new(path.as_os_str().as_bytes())?,
        ]);
    }
    let pointers = Vec::from_iter(parameters.iter().map(|it| it.as_ptr()).chain([ptr::null()]));
    let (profile, mut error) = (CString::new(profile)?, ptr::null_mut());
    // SAFETY: the strings outlive the call, and the list ends with null.
    match unsafe {
        sandbox_init_with_parameters(profile.as_ptr(), 0, pointers.as_ptr(), &mut error)
    } {
        0 => Ok(()),
        _ => Err(io::Error::other("the system refused the sandbox's profile")),
    }
}

/// Where Vision keeps the models that it compiles. It is named after the program, and only the
/// worker that reads scans uses it.
fn vision_cache() -> Option<PathBuf> {
    let program = env::current_exe().ok()?;
    let name = program.file_name().filter(|name| *name == "carrel-documents")?;
    let folder = env::home_dir()?.join("Library/Caches").join(name);
    std::fs::create_dir_all(&folder).ok().map(|()| folder)
}

/// Where Metal keeps the code that it compiles.
fn system_cache() -> Option<PathBuf> {
    let mut path = [0u8; libc::PATH_MAX as usize];
    // SAFETY: at most `path.len()` bytes are written.
    unsafe { libc::confstr(libc::_CS_DARWIN_USER_CACHE_DIR, path.as_mut_ptr().cast(), path.len()) };
    Some(CStr::from_bytes_until_nul(&path).ok()?.to_str().ok()?.into())
}
