//! Fits an MPI benchmark with the algorithms that an MPI library would choose.

use super::given::pair;
use super::{Calibration, fit};
use crate::algorithms::{self, Library, Setup};
use crate::base::error::Result;
use crate::scenario::Pairs;
use strum::VariantArray;

/// A later candidate must cut the error to this share, since the libraries' own rules are likelier.
const CLEARLY_BETTER: f64 = 0.8;

/// The best of each library's own choices and of the halving-doubling that both use for large sizes, with its keys.
pub fn fit_as_mpi(setup: &Setup, points: &[[f64; 2]]) -> Result<(Calibration, Pairs)> {
    let libraries = setup.library.map_or(Library::VARIANTS.to_vec(), |library| vec![library]);
    let plain = setup.library.is_none().then_some(("halving-doubling", None));
    let mut best = None::<(Calibration, Pairs)>;
    for (name, library) in libraries.into_iter().map(|own| ("auto", Some(own))).chain(plain) {
        let (algorithm, options) = algorithms::choose(name)?;
        let mut own = fit(&Setup { library, ..setup.with_algorithm(algorithm, options) }, points)?;
        own.library = library.map(Library::title);
        if best.as_ref().is_none_or(|best| own.error < CLEARLY_BETTER * best.0.error) {
            let library = library.map(|library| pair("library", library.as_ref()));
            best = Some((own, [pair("algorithm", name)].into_iter().chain(library).collect()));
        }
    }
    Ok(best.expect("there is a library"))
}
