//! What a worker gives up before it reads its first request: the network, writing, and all files
//! but the system's and those that the app has named on its command line.

#[cfg_attr(target_os = "linux", path = "linux.rs")]
#[cfg_attr(target_os = "macos", path = "macos.rs")]
#[cfg_attr(not(any(target_os = "linux", target_os = "macos")), path = "other.rs")]
mod platform;

use std::{env, ffi::OsString, io, path::PathBuf};

pub use platform::is_sandbox_whole;

const GPU: &str = "--gpu";
/// Comes last but for its folder.
const OUTPUT: &str = "--output";

/// What a worker may use, besides the system's libraries.
#[derive(Debug, Clone, Default)]
pub struct Grants {
    /// Files to read or run, and folders with all that is in them.
    pub paths: Vec<PathBuf>,
    pub gpu: bool,
    /// A folder in which to make files.
    pub output: Option<PathBuf>,
}

impl Grants {
    pub(crate) fn to_arguments(&self) -> Vec<OsString> {
        // A folder's entries may be links to elsewhere, as in the Hugging Face cache.
        let entries = self.paths.iter().flat_map(|path| path.read_dir()).flatten().flatten();
        let links =
            entries.map(|entry| entry.path()).filter(|path| path.is_symlink() && path.is_file());
        let paths = self.paths.iter().cloned().chain(links).flat_map(|path| path.canonicalize());
        let output = self.output.iter().flat_map(|folder| [OUTPUT.into(), folder.into()]);
        paths.map(OsString::from).chain(self.gpu.then(|| GPU.into())).chain(output).collect()
    }

    pub(crate) fn from_arguments() -> Self {
        let mut arguments = env::args_os().skip(1);
        let (gpu, paths): (Vec<_>, Vec<_>) =
            arguments.by_ref().take_while(|it| it != OUTPUT).partition(|it| it == GPU);
        let paths = paths.into_iter().map(PathBuf::from).collect();
        Self { paths, gpu: !gpu.is_empty(), output: arguments.next().map(PathBuf::from) }
    }

    /// Holds for this process and all that it starts, for good.
    pub(crate) fn confine(&self) -> io::Result<()> {
        platform::confine(self)
    }
}

#[cfg(test)]
#[cfg(unix)]
mod tests {
    use std::{
        fs,
        net::{TcpListener, TcpStream, UdpSocket},
        os::unix::net::{UnixDatagram, UnixListener, UnixStream},
        process::Command,
    };

    use super::*;

    const FOLDER: &str = "CARREL_SANDBOX_TEST";

    /// The sandbox can't be left, so a test runs itself again. There, this gives an empty folder.
    pub fn in_a_process_of_its_own(test: &str) -> Option<PathBuf> {
        env::var_os(FOLDER).map(PathBuf::from).or_else(|| {
            let folder = tempfile::tempdir().unwrap();
            let mut again = Command::new(env::current_exe().unwrap());
            let output = again.arg(test).env(FOLDER, folder.path()).output().unwrap();
            let said = String::from_utf8_lossy(&output.stdout);
            assert!(said.contains(" 1 passed"), "{said}");
            None
        })
    }

    #[test]
    fn a_process_with_a_folder_for_output_writes_there_alone() {
        let Some(folder) = in_a_process_of_its_own("a_process_with_a_folder") else { return };
        let [output, own] = ["output", "own"].map(|name| folder.canonicalize().unwrap().join(name));
        fs::create_dir(&output).and(fs::write(&own, "own")).unwrap();

        Grants { paths: vec![own.clone()], gpu: false, output: Some(output.clone()) }
            .confine()
            .unwrap();

        fs::write(output.join("new"), "new").unwrap();
        let refused = [fs::write(&own, "").is_err(), fs::write(folder.join("new"), "").is_err()];
        assert_eq!(refused, [is_sandbox_whole(); 2]);
    }

    #[test]
    fn a_confined_process_reads_its_own_files_and_nothing_else() {
        let Some(folder) = in_a_process_of_its_own("a_confined_process") else { return };
        let [own, private, socket] =
            ["own", "private", "socket"].map(|name| folder.canonicalize().unwrap().join(name));
        fs::write(&own, "own").and(fs::write(&private, "private")).unwrap();
        let (server, _local) =
            (TcpListener::bind("127.0.0.1:0").unwrap(), UnixListener::bind(&socket).unwrap());

        Grants { paths: vec![own.clone()], ..Grants::default() }.confine().unwrap();

        assert_eq!(fs::read_to_string(&own).unwrap(), "own");
        assert!(TcpStream::connect(server.local_addr().unwrap()).is_err());
        assert!(UdpSocket::bind("127.0.0.1:0").is_err() && UnixStream::connect(&socket).is_err());
        assert!(UnixStream::pair().is_ok() && UnixDatagram::pair().is_err());
        // What `carrel status` says of an old kernel must be so, too.
        let refused = [
            fs::read(&private).is_err(),
            fs::read_dir(&folder).is_err(),
            fs::File::options().append(true).open(&own).is_err(),
            fs::File::create_new(folder.join("new")).is_err(),
            !Command::new("cat").arg(&private).output().is_ok_and(|it| it.status.success()),
        ];
        assert_eq!(refused, [is_sandbox_whole(); 5]);
    }
}
