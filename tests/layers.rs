//! Imports run one way, in the order of the modules in `src/lib.rs`.

use std::fs;
use std::path::{Path, PathBuf};

use regex::Regex;

fn sources(path: &Path) -> Vec<PathBuf> {
    match fs::read_dir(path) {
        Ok(entries) => entries.flat_map(|entry| sources(&entry.unwrap().path())).collect(),
        Err(_) => {
            Some(path.to_owned()).filter(|file| file.extension().is_some_and(|it| it == "rs")).into_iter().collect()
        }
    }
}

#[test]
fn a_module_uses_only_those_above_it() {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("src");
    let lib = fs::read_to_string(root.join("lib.rs")).unwrap();
    let [declaration, comment, path, word] =
        [r"(?m)^(?:pub )?mod (\w+);", r"//.*", r"\bcrate::(\w+|\{[^;]*)", r"(?:^|[{,])\s*(\w+)"]
            .map(|it| Regex::new(it).unwrap());
    let modules: Vec<_> = declaration.captures_iter(&lib).map(|found| found[1].to_owned()).collect();

    let (mut imports, mut wrong) = (0, Vec::new());
    for (rank, module) in modules.iter().enumerate() {
        for file in sources(&root.join(module)) {
            let code = comment.replace_all(&fs::read_to_string(&file).unwrap(), "").into_owned();
            let paths = path.captures_iter(&code).map(|found| found.get(1).unwrap().as_str());
            for used in paths.flat_map(|path| word.captures_iter(path)).map(|found| found[1].to_owned()) {
                // What the root exports is no module's name, so it counts as wrong too.
                if !modules[..=rank].contains(&used) {
                    wrong.push(format!("{} uses {used}", file.display()));
                }
                imports += 1;
            }
        }
    }
    assert!(imports > 500 && wrong.is_empty(), "of {imports} imports: {wrong:#?}");
}
