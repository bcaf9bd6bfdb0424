//! The extensions that the user allows or forbids.

use std::str::FromStr;

use crate::base::{Error, Result};
use crate::tables::grammar::{Extension, ExtensionSet};

/// The SPIR-V extensions that the output may use. By default none is named.
#[derive(Clone, Default, PartialEq, Eq, Debug)]
pub struct Extensions {
    named: ExtensionSet,
    forbidden: ExtensionSet,
}

impl Extensions {
    /// Applies a list as `--spirv-ext` takes it: `+SPV_A`, `-SPV_B`, `khr` or `all`, with commas between them.
    ///
    /// `all` and `khr` leave out what is forbidden, wherever they stand. Of `+` and `-` for one name, the later wins,
    /// and `+all` and `-all` stand for every name.
    pub fn apply(&mut self, list: &str) -> Result<()> {
        for item in list.split(',').map(str::trim).filter(|item| !item.is_empty()) {
            if item.eq_ignore_ascii_case("all") {
                self.named = Extension::all().collect();
            } else if item.eq_ignore_ascii_case("+all") {
                *self = Extensions { named: Extension::all().collect(), ..Extensions::default() };
            } else if item.eq_ignore_ascii_case("-all") {
                self.forbidden = Extension::all().collect();
            } else if item.eq_ignore_ascii_case("khr") {
                self.named = self.named.union(&Extension::with_prefix("SPV_KHR_").collect());
            } else if let Some(name) = item.strip_prefix('-') {
                self.forbidden.insert(find(name)?);
            } else {
                let extension = find(item.strip_prefix('+').unwrap_or(item))?;
                self.named.insert(extension);
                self.forbidden = self.forbidden.without(&ExtensionSet::from_iter([extension]));
            }
        }
        Ok(())
    }

    /// Those that are named and not forbidden.
    pub fn allowed(&self) -> ExtensionSet {
        self.named.without(&self.forbidden)
    }

    /// The KHR and EXT extensions that are not forbidden.
    pub(super) fn multi_vendor(&self) -> ExtensionSet {
        let all = Extension::with_prefix("SPV_KHR_").chain(Extension::with_prefix("SPV_EXT_"));
        all.collect::<ExtensionSet>().without(&self.forbidden)
    }
}

impl FromStr for Extensions {
    type Err = Error;

    fn from_str(list: &str) -> Result<Extensions> {
        let mut extensions = Extensions::default();
        extensions.apply(list).map(|()| extensions)
    }
}

fn find(name: &str) -> Result<Extension> {
    Extension::from_name(name).ok_or_else(|| {
        let typed = name.chars().take(80).collect::<String>().to_lowercase();
        let distance = |known: &&str| strsim::damerau_levenshtein(&typed, &known.to_lowercase());
        let nearest = Extension::all().map(Extension::name).min_by_key(distance).unwrap_or_default();
        Error::usage(format!("unknown extension `{name}`; the nearest is `{nearest}`"))
    })
}
