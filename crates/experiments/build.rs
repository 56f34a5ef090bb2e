//! Lists the shipped specs, for `src/spec/examples.rs` to build in.

use std::error::Error;
use std::path::Path;
use std::{env, fs};

fn main() -> Result<(), Box<dyn Error>> {
    // `specs` is a link that takes them into a package. A checkout on Windows has no links.
    let name = if Path::new("specs").is_dir() { "specs" } else { "../../experiments" };
    let folder = std::path::absolute(name)?;
    println!("cargo::rerun-if-changed={name}");

    let mut entries = Vec::new();
    for entry in fs::read_dir(folder)? {
        let path = entry?.path();
        if let Some(name) = path.file_name().and_then(|name| name.to_str()?.strip_suffix(".toml")) {
            entries.push(format!("Example {{ name: {name:?}, text: include_str!({path:?}) }}"));
        }
    }
    entries.sort();
    let list = Path::new(&env::var("OUT_DIR")?).join("examples.rs");
    Ok(fs::write(list, format!("&[{}]", entries.join(", ")))?)
}
