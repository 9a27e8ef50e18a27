"""How imports, profiles and scripts are found by what a file calls them."""

from tests.support.mantus import Case

V13 = "tosca_definitions_version: tosca_simple_yaml_1_3\n"
V20 = "tosca_definitions_version: tosca_2_0\n"


class Uris(Case):
    def imported_file(self, uri, *flags):
        self.write("main.yaml", V13 + f"imports: ['{uri}']\n"
                   "topology_template: {node_templates: {a: {type: A}}}")
        [node] = [each for each in self.graph("main.yaml", *flags)["nodes"] if each["name"] == "a"]
        return node["properties"]["place"]

    def write_types(self, name):
        self.write(name, V13 + "node_types: {A: {properties: {place: {type: string, default: '%s'}}}}" % name)

    def test_a_path_is_decoded_unless_a_file_has_that_very_name(self):
        self.write_types("my größen.yaml")
        self.assertEqual(self.imported_file("my%20gr%C3%B6%c3%9fen.yaml"), "my größen.yaml")
        self.write_types("a b.yaml")
        self.write_types("a%20b.yaml")
        self.assertEqual(self.imported_file("a%20b.yaml"), "a%20b.yaml")

    def test_a_mapped_url_is_decoded_and_stays_in_its_folder(self):
        self.write_types("vendor/a b.yaml")
        mapping = "--import-map=https://types.invalid/=vendor"
        self.assertEqual(self.imported_file("https://types.invalid/a%20b.yaml", mapping), "vendor/a b.yaml")
        self.write_types("other.yaml")
        self.write("main.yaml", V13 + "imports: ['https://types.invalid/%2E%2E/other.yaml']")
        self.assertIn("[import-escapes]", self.mantus("check", "main.yaml", mapping, status=1).stderr)

    def test_a_decoded_path_stays_in_its_package(self):
        self.write_types("other.yaml")
        self.write("package/main.yaml", V13 + "imports: ['%2E%2E%2Fother.yaml']")
        self.assertIn("[import-escapes]", self.mantus("check", "package", status=1).stderr)

    def test_a_script_is_named_by_a_uri(self):
        self.write("set up.sh", "#!/bin/sh\necho found-it\n")
        self.write("main.yaml", V13 + """topology_template:
  node_templates:
    server: {type: Compute, interfaces: {Standard: {create: "file:set%20up.sh"}}}
""")
        self.mantus("build", "main.yaml", "-t", "hot")
        self.assertIn("echo found-it", (self.folder / "out/hot/main.yaml").read_text())

    def test_a_profile_lies_anywhere_under_the_templates_folder(self):
        self.write("main.yaml", V20 + "imports: [parts/web.yaml]")
        self.write("parts/web.yaml", V20 + "imports: [{profile: 'org.example:1'}]\n"
                   "node_types: {Web: {derived_from: Near}}")
        self.assertIn("[unknown-profile]", self.mantus("check", "main.yaml", status=1).stderr)
        profile = V20 + "profile: org.example:1\nnode_types: {%s: {}}"
        self.write("a/b/c/d/far.yaml", profile % "Far")
        self.assertIn("no node type 'Near'", self.mantus("check", "main.yaml", status=1).stderr)
        self.write("profiles/org/example/near.yaml", profile % "Near")
        self.mantus("check", "main.yaml")
