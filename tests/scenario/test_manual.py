"""The manual against the product: what it links to, names and lists is there."""
import re

from host import SOURCE, HostTest

PAGES = {path: path.read_text() for path in [SOURCE / "README.md", *SOURCE.glob("docs/*.md")]}


def prose(text):
    return re.sub(r"```.*?```", "", text, flags=re.S)


def anchors(text):
    headings = re.findall(r"^#+ (.*)", prose(text), re.M)
    return {re.sub(r"[^\w\- ]", "", heading.lower()).replace(" ", "-") for heading in headings}


class Manual(HostTest):
    def test_every_link_leads_somewhere(self):
        for page, text in PAGES.items():
            for path, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", prose(text)):
                with self.subTest(page=page.name, link=f"{path}#{anchor}"):
                    target = (page.parent / path).resolve() if path else page
                    self.assertTrue(target.exists())
                    if anchor:
                        self.assertIn(anchor, anchors(PAGES[target]))

    def test_the_readme_lists_every_page(self):
        for page in SOURCE.glob("docs/*.md"):
            self.assertIn(f"(docs/{page.name})", PAGES[SOURCE / "README.md"])

    def test_every_source_file_that_it_names_exists(self):
        for page, text in PAGES.items():
            pattern = r"`((?:abi|art|examples|hosts|kernel|kits|os|plugins|tests|\.ci)/[\w/.]+)`"
            for path in re.findall(pattern, text):
                with self.subTest(page=page.name, path=path):
                    self.assertTrue((SOURCE / path).exists())

    def test_every_test_that_the_article_names_exists(self):
        sources = "".join(path.read_text() for pattern in ("*.c", "*.py")
                          for path in (SOURCE / "tests").rglob(pattern))
        tests = set(re.findall(r"(?:START_TEST\(|def )(\w+)", sources))
        rows = [line.split("|") for line in PAGES[SOURCE / "docs/article.md"].splitlines()]
        named = [name for row in rows if len(row) == 6 for name in re.findall(r"`(\w+)`", row[3])]
        self.assertGreater(len(named), 25)
        self.assertEqual([name for name in named if name not in tests], [])

    def test_every_command_and_flag_of_the_host_is_described(self):
        manual = "".join(PAGES.values())
        commands = re.findall(r"^  ([a-z]+) ", self.succeed("--help"), re.M)
        self.assertIn("run", commands)
        for command in commands:
            self.assertIn(f"cadre {command}", manual)
            for flag in re.findall(r"^  (--[a-z-]+)", self.succeed(command, "--help"), re.M):
                self.assertIn(flag, manual, command)
