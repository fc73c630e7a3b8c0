//! `emberlane convert`

mod folder;
mod loss;

use std::fmt::Display;
use std::fs;
use std::path::{Path, PathBuf};

use clap::Args;
use emberlane::{Effect, Program};
use emberlane_formats::common::{Diagnostics, decode_text, read_regular_file};
use emberlane_formats::{
    Conversion, Image, Limits, LoadError, LoadOptions, Loaded, MemorySource, format_of_file, format_of_name,
    load_from, native, normalize,
};
use image::{ExtendedColorType, ImageEncoder, codecs::png::PngEncoder};

use crate::console::{Failure, counted, diagnostics};
use crate::{args::Shared, input::load_listing_reads, output::Output};

#[derive(Debug, Args)]
pub struct Convert {
    /// The effect, or a folder to search for effects
    file: PathBuf,
    /// Where to write it: an .ember, an .emberc, or a file of its own format, which may be the same file
    /// if that loses nothing. For a folder, the folder that gets the .ember files
    #[arg(short, long, value_name = "OUT")]
    output: PathBuf,
    /// Renames no texture or mesh and copies none, for a host that finds them by their names
    #[arg(long)]
    keep_texture_names: bool,
}

impl Convert {
    pub fn run(&self, shared: &Shared) -> Result<(), Failure> {
        if self.file.is_dir() {
            return self.write_folder(&shared.batch_load_options());
        }
        let options = shared.load_options();
        if format_of_name(&self.output) == Some("native") {
            self.write_native(&options)
        } else {
            self.write_own_format(&options)
        }
    }

    fn write_native(&self, options: &LoadOptions) -> Result<(), Failure> {
        let (output, limits) = (Output::check(&self.output)?, &options.limits);
        let (loaded, read) = load_listing_reads(&self.file, options);
        let mut loaded = loaded.map_err(diagnosed)?;
        diagnostics::print(&loaded.diagnostics);
        Program::compile(&loaded.effect).map_err(|error| self.failure(error))?;
        // The output may also be a link to a file of another format or form, which it must not replace.
        let is_alike = loaded.format == "native" && is_text(&self.file) == is_text(&self.output);
        let in_place = output.is(&self.file);
        match (in_place, is_alike) {
            (true, true) => {}
            (true, false) => return Err(self.would_lose("the file in its own form")),
            (false, _) => output.refuse_overwrite(&read)?,
        }
        let place = (!self.keep_texture_names && !in_place).then_some(&*self.output);
        let meshes = match is_text(&self.output) {
            true => loaded.relocate_meshes(&self.file, place, options).map_err(diagnosed)?,
            false => Vec::new(),
        };
        let unwritten = place.map(|place| loaded.relocate_textures(place, limits));
        let unwritten = unwritten.transpose().map_err(diagnosed)?.unwrap_or_default();
        let original = is_alike.then(|| self.original(limits)).transpose()?;
        let bytes = match &original {
            Some(text) if is_text(&self.output) => self.edit(text, &loaded.effect, in_place, options)?,
            _ => self.encode(&loaded.effect, limits)?,
        };
        if in_place && original.as_ref() == Some(&bytes) {
            diagnostics::print_note("there is nothing to convert, so the file is left as it is");
            return Ok(());
        }
        // The effect comes last, so that it is never without its images and meshes. Those replace no file.
        self.write_meshes(&meshes)?;
        self.write_images(&loaded, &unwritten)?;
        output.write(&bytes)
    }

    /// The native `text` with only those changes that make it hold `effect` in the present version, if that can be.
    fn edit(
        &self,
        text: &[u8],
        effect: &Effect,
        in_place: bool,
        options: &LoadOptions,
    ) -> Result<Vec<u8>, Failure> {
        let limits = &options.limits;
        if let Some(edited) = native::upgrade(text, effect, limits) {
            let is_same = decode_text(edited.as_bytes()).trim_end() == decode_text(text).trim_end();
            return Ok(if is_same { text.into() } else { edited.into() });
        }
        // A file that includes others finds them from its folder.
        let has_includes = native::parse(&self.file, text, limits, &mut Diagnostics::new(limits)).is_none();
        let folder = |path: &Path| path.with_file_name(".").canonicalize().ok();
        if has_includes
            && options.conversion == Conversion::default()
            && folder(&self.file) == folder(&self.output)
        {
            return Ok(text.into());
        }
        match (in_place, has_includes) {
            (true, true) => return Err(self.would_lose("its includes")),
            (true, false) => return Err(self.would_lose("its comments, names and layout")),
            (false, true) => {
                diagnostics::print_warning("the includes are merged in, and comments are not kept")
            }
            (false, false) => {
                diagnostics::print_warning("the text is written anew, so comments are not kept")
            }
        }
        self.encode(effect, limits)
    }

    /// The bytes of the native file, or an error if they could not be loaded again.
    fn encode(&self, effect: &Effect, limits: &Limits) -> Result<Vec<u8>, Failure> {
        let (name, bytes) = match is_text(&self.output) {
            true => ("result.ember", native::write(effect).into_bytes()),
            false => ("result.emberc", native::bake(effect)),
        };
        let mut options = LoadOptions::default();
        options.limits = *limits;
        let loaded = load_from(&MemorySource::default().with(name, &*bytes), name, &options);
        match loaded.as_ref().err().and_then(LoadError::first_error) {
            Some(fault) => Err(self.failure(format_args!("the result would not load: {}", fault.message))),
            None => Ok(bytes),
        }
    }

    fn write_images(&self, loaded: &Loaded, rows: &[usize]) -> Result<(), Failure> {
        let path_of = |row: usize| self.output.with_file_name(&loaded.effect.textures[row].name);
        let Some(folder) = rows.first().and_then(|&row| path_of(row).parent().map(Path::to_owned)) else {
            return Ok(());
        };
        fs::create_dir_all(&folder)
            .map_err(|error| self.failure(format_args!("cannot make {}: {error}", folder.display())))?;
        for &row in rows {
            let (Image { width, height, pixels, .. }, mut png) = (&loaded.images[row], Vec::new());
            let encoded =
                PngEncoder::new(&mut png).write_image(pixels, *width, *height, ExtendedColorType::Rgba8);
            encoded.map_err(|error| self.failure(error))?;
            Output::check(&path_of(row))?.write(&png)?;
        }
        diagnostics::print_note(&format!("wrote {} to {}", counted(rows.len(), "image"), folder.display()));
        Ok(())
    }

    fn write_meshes(&self, files: &[(String, Vec<u8>)]) -> Result<(), Failure> {
        for (name, bytes) in files {
            let path = self.output.with_file_name(name);
            if path.symlink_metadata().is_err() {
                fs::create_dir_all(path.parent().unwrap_or(&path)).map_err(|error| {
                    self.failure(format_args!("cannot make the folder of {}: {error}", path.display()))
                })?;
                Output::check(&path)?.write(bytes)?;
                diagnostics::print_note(&format!("wrote {}", path.display()));
            } else if !read_regular_file(&path, bytes.len() as u64).is_ok_and(|found| found == *bytes) {
                return Err(self.failure(format_args!("another file is in the way at {}", path.display())));
            }
        }
        Ok(())
    }

    fn write_own_format(&self, options: &LoadOptions) -> Result<(), Failure> {
        let refuse = |why| Err(Failure::Usage(format!("cannot convert to {}: {why}", self.output.display())));
        if !self.keeps_format() {
            return refuse("the extension has to be .ember, .emberc or the effect's own");
        }
        if options.conversion != Conversion::default() {
            return refuse("only .ember and .emberc can hold other axes and units");
        }
        let output = Output::check(&self.output)?;
        let normalized = normalize(&self.file, options).map_err(diagnosed)?;
        diagnostics::print(&normalized.diagnostics);
        if !output.is(&self.file) {
            // Only a whole load finds the sub-effects and sidecars that the output could replace.
            output.refuse_overwrite(&load_listing_reads(&self.file, options).1)?;
        } else if let Some(lost) = loss::in_json(&self.original(&options.limits)?, &normalized) {
            return Err(self.would_lose(&lost));
        }
        output.write(&normalized.bytes)
    }

    fn original(&self, limits: &Limits) -> Result<Vec<u8>, Failure> {
        read_regular_file(&self.file, limits.file_bytes).map_err(|error| self.failure(error))
    }

    fn would_lose(&self, what: &str) -> Failure {
        self.failure(format_args!("writing over it would lose {what}; choose another output"))
    }

    /// Whether the output's name suits the input. A bad input passes, to be reported when it is read.
    fn keeps_format(&self) -> bool {
        let extensions = self.file.extension().zip(self.output.extension());
        let keeps_extension = extensions.is_some_and(|(from, to)| from.eq_ignore_ascii_case(to));
        let Some(wanted) = format_of_name(&self.output) else { return keeps_extension };
        // One format's extensions stand for different kinds of file, such as a preset and a scene.
        if format_of_name(&self.file).is_some() && !keeps_extension {
            return false;
        }
        format_of_file(&self.file).ok().flatten().is_none_or(|format| format == wanted)
    }

    fn failure(&self, cause: impl Display) -> Failure {
        Failure::Error(format!("cannot convert {}: {cause}", self.file.display()))
    }
}

fn is_text(path: &Path) -> bool {
    path.to_string_lossy().to_lowercase().ends_with(".ember")
}

fn diagnosed(error: LoadError) -> Failure {
    diagnostics::print(&error.diagnostics);
    Failure::Diagnosed
}
