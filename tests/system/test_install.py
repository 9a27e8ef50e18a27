"""Each way of installing gives a program that works away from the checkout."""

import shutil

from tests.support.mantus import EXAMPLES, MANTUS, Case, snapshot

BUILD = MANTUS.parent
MAIN_JOB = ["build", "site/site.yaml", "-a", "site/expose.tml", "-t", "hot,cloudformation,terraform"]
SHIPPED = ["man/man1/mantus.1", "bash-completion/completions/mantus",
           "zsh/vendor-completions/_mantus", "fish/vendor_completions.d/mantus.fish",
           "mantus/schemas/mantus.schema.json", "mantus/schemas/aspect.schema.json"]


class Install(Case):
    def setUp(self):
        super().setUp()
        shutil.copytree(EXAMPLES / "site", self.folder / "site")
        self.mantus(*MAIN_JOB, "-o", "expected")

    def assert_works(self, prefix):
        self.command(prefix / "bin" / "mantus", *MAIN_JOB)
        self.assertEqual(snapshot(self.folder / "out"), snapshot(self.folder / "expected"))
        shutil.rmtree(self.folder / "out")
        for path in SHIPPED:
            self.assertGreater((prefix / "share" / path).stat().st_size, 200, path)

    def test_cmake_install_serves_users_and_programs(self):
        prefix = self.folder / "a prefix"
        self.command("cmake", "--install", BUILD, "--prefix", prefix)
        self.assert_works(prefix)

        self.command("cmake", "-G", "Ninja", "-S", EXAMPLES / "consumer", "-B", "consumer",
                     f"-DCMAKE_PREFIX_PATH={prefix}")
        self.command("cmake", "--build", "consumer")
        printed = self.command("consumer/print-hot", "site/site.yaml", "site/expose.tml").stdout
        self.assertEqual(printed, (self.folder / "expected/hot/main.yaml").read_text())
        self.write("broken.yaml", "a: 1\nb: [")
        refused = self.command("consumer/print-hot", "broken.yaml", status=1)
        self.assertIn("broken.yaml:2: this is not valid YAML", refused.stderr)

    def test_the_debian_package_and_the_tarball(self):
        self.command("cpack", "--config", BUILD / "CPackConfig.cmake", "-B", "packages")
        [package] = self.folder.glob("packages/*.deb")
        self.assertIn("libc6 (>= ", self.command("dpkg-deb", "--field", package, "Depends").stdout)
        self.command("dpkg-deb", "--extract", package, "root")
        self.assert_works(self.folder / "root" / "usr")

        [tarball] = self.folder.glob("packages/*.tar.gz")
        shutil.unpack_archive(tarball, self.folder / "unpacked")
        [prefix] = self.folder.glob("unpacked/*")
        self.assert_works(prefix)
