use std::collections::BTreeMap;
use std::fs;
use std::path::PathBuf;
use std::process::{Command, Output};

use tempfile::TempDir;

pub type Row = BTreeMap<String, String>;

/// A small sweep, for tests that are not about the science.
pub const SMALL: &str = "replicates = 3
[graph]
nodes = 500
degree = 4
ratio = [0.1, 0.5]
[[method]]
name = 'bp'
";

/// An empty folder to work in, holding `spec.toml`.
pub struct Project(TempDir);

impl Project {
    pub fn new(spec: impl AsRef<[u8]>) -> Self {
        let project = Self(tempfile::tempdir().unwrap());
        project.write("spec.toml", spec);
        project
    }

    /// A project whose spec has been run, with no figures.
    pub fn finished(spec: &str) -> Self {
        let project = Self::new(spec);
        project.run(&["--no-figures"]);
        project
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, contents: impl AsRef<[u8]>) {
        fs::write(self.path(name), contents).unwrap();
    }

    pub fn command(&self, arguments: &[&str]) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_blockphase"));
        command.current_dir(self.0.path()).args(arguments);
        command
    }

    /// Runs `spec.toml`, which must succeed, and returns what it printed.
    pub fn run(&self, flags: &[&str]) -> String {
        self.succeed(&[&["spec.toml"], flags].concat())
    }

    #[track_caller]
    pub fn succeed(&self, arguments: &[&str]) -> String {
        let Output { status, stdout, stderr } = self.command(arguments).output().unwrap();
        assert!(status.success(), "{}", String::from_utf8_lossy(&stderr));
        String::from_utf8(stdout).unwrap()
    }

    /// Runs a command that must exit with `code`, and checks that its message has all the `words`.
    #[track_caller]
    pub fn fail(&self, arguments: &[&str], code: i32, words: &[&str]) {
        let output = self.command(arguments).output().unwrap();
        let message = String::from_utf8(output.stderr).unwrap();
        assert_eq!(output.status.code(), Some(code), "{message}");
        assert!(
            words.iter().all(|word| message.contains(word)),
            "{words:?} are not all in: {message}"
        );
    }

    /// A file in the spec's own results folder.
    pub fn result(&self, name: &str) -> String {
        fs::read_to_string(self.path("results/spec").join(name)).unwrap()
    }

    pub fn table(&self, name: &str) -> Vec<Row> {
        csv::Reader::from_reader(self.result(name).as_bytes())
            .deserialize()
            .map(Result::unwrap)
            .collect()
    }

    pub fn column(&self, table: &str, name: &str) -> Vec<String> {
        self.table(table).into_iter().map(|row| row[name].clone()).collect()
    }

    pub fn files_in(&self, folder: &str) -> Vec<String> {
        let entries = fs::read_dir(self.path(folder)).unwrap();
        let mut names: Vec<String> =
            entries.map(|entry| entry.unwrap().file_name().into_string().unwrap()).collect();
        names.sort();
        names
    }
}

pub fn number(row: &Row, column: &str) -> f64 {
    row[column].parse().unwrap()
}
