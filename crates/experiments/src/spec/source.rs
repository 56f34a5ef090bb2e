//! Finding a spec's text: in a file, or built in.

use std::io::ErrorKind;
use std::path::Path;

use super::examples::Example;
use crate::error::{BadInput, Origin};

/// The file at `path`, or else the example of that bare name.
pub fn read(path: &Path) -> Result<String, BadInput> {
    let origin = Origin::new(path.display());
    if let Some(example) = path.to_str().and_then(Example::named).filter(|_| !path.is_file()) {
        // Both would write to one folder, and the file may have been edited.
        let file = path.with_extension("toml");
        return match file.exists() {
            true => Err(origin.error(format_args!(
                "this is a built-in spec, but there is also {0} here. Write {0} to run that",
                file.display()
            ))),
            false => Ok(example.text().to_owned()),
        };
    }
    std::fs::read_to_string(path).map_err(|error| {
        let example = path.file_stem().and_then(|stem| Example::named(stem.to_str()?));
        let remedy = match (error.kind(), example) {
            (ErrorKind::InvalidData, _) => ". Save it as UTF-8".into(),
            (ErrorKind::NotFound, Some(Example { name, .. })) => {
                format!(". For the built-in spec, give only its name: {name}")
            }
            _ => String::new(),
        };
        origin.error(format_args!("cannot read the spec: {error}{remedy}"))
    })
}
