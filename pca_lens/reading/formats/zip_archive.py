"""A zip archive of tables, which are offered like sheets, or of images."""

from pca_lens.reading import archives
from pca_lens.reading.formats.base import FileFormat
from pca_lens.reading.gene_counts import is_single_sample
from pca_lens.reading.images import is_image, read_image_set
from pca_lens.reading.options import ReadingOptions
from pca_lens.reading.raw_table import RawTable
from pca_lens.reading.sheets import read_sheet
lazy from pca_lens.reading.formats import read_file, read_files


class ZipArchive(FileFormat, frozen=True, tag="zip"):
    title = "zip archive"
    signature = archives.ZIP_SIGNATURE

    def read(self, content: bytes, options: ReadingOptions) -> RawTable:
        with archives.open_zip(content) as archive:
            sizes = {member.filename: member.file_size for member in archives.list_members(archive)}
            image_names = {name for name in sizes if is_image(archive.open(name).read(64))}
            if len(image_names) > max(1, len(sizes) / 2):
                files = [(name, archive.read(name)) for name in sorted(image_names)]
                return read_image_set(files, sorted(sizes.keys() - image_names))
            if len(sizes) == 1:  # options.sheet then refers to a sheet of that member
                return read_file(archive.read(next(iter(sizes))), options)
            raw = read_sheet(sizes, options, lambda name, options: read_file(archive.read(name), options))
            if not is_single_sample(raw):
                return raw
            # Samples have files of about one size, unlike a sample sheet or a log beside them.
            names = sorted(name for name in sizes if sizes[name] > max(sizes.values()) / 2)
            return read_files([(name, archive.read(name)) for name in names], ReadingOptions())
