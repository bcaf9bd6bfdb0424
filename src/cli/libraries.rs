//! `--link`.

use std::path::PathBuf;

use spvisel::{Compiler, Module};

use super::{Failure, files};

#[derive(clap::Args)]
pub struct Libraries {
    /// Take missing definitions from this file, of any kind of input; may be repeated
    #[arg(long = "link", value_name = "FILE")]
    pub paths: Vec<PathBuf>,
}

impl Libraries {
    pub fn read(&self, compiler: &Compiler) -> Result<Vec<Module>, Failure> {
        self.paths.iter().map(|path| Ok(compiler.read(&files::name(path), files::read(path)?)?)).collect()
    }
}
