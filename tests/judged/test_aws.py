"""The AWS targets before cfn-lint, OpenTofu and moto. Nothing here is a real deployment."""

import concurrent.futures
import http.server
import json
import os
import re
import threading

from tests.support import samples, user_data
from tests.support.mantus import EXAMPLES, Case

SITE = (EXAMPLES / "site" / "site.yaml", "-a", EXAMPLES / "site" / "expose.tml")
AWKWARD = (samples.TEMPLATES / "aws" / "awkward.yaml",)
PUBLIC_KEY = "ssh-ed25519 AAAAC3NzaC1lZDI1NTE5AAAAIAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAA"
PASSWORD = "a-made-up-password"

SIGN = """
import json, sys
from botocore.auth import SigV4Auth
from botocore.awsrequest import AWSRequest
from botocore.credentials import Credentials
headers, body = json.loads(sys.argv[1])
request = AWSRequest("POST", "https://" + headers["host"] + "/", headers, body.encode())
request.context["timestamp"] = headers["x-amz-date"]
signer = SigV4Auth(Credentials("id", "key", "session"), "secretsmanager", "eu-west-3")
print(signer.signature(signer.string_to_sign(request, signer.canonical_request(request)), request))
"""


def name_of(thing):
    return next((tag["Value"] for tag in thing.get("Tags", []) if tag["Key"] == "Name"), None)


class Judged(Case):
    def build(self, name, *words):
        self.mantus("build", *words, "-t", "cloudformation,terraform-aws", "-o", name)
        return self.folder / name

    def test_validators_accept_the_samples(self):
        cases = {"site": SITE, "shop": samples.SHOP, "tour": samples.TOUR,
                 "overcloud": samples.OVERCLOUD, "awkward": AWKWARD,
                 "open": (*samples.SHOP, "-a", "floating-ip")}
        folders = [self.build(name, *words) for name, words in cases.items()]
        existing = self.build("existing", samples.TEMPLATES / "aws" / "existing.yaml")
        self.judge("judge-cfn", *(each / "cloudformation/main.yaml" for each in [*folders, existing]))
        for folder in folders:
            (folder / "terraform-aws/test.auto.tfvars.json").write_text(json.dumps(
                {"db_password": PASSWORD, "password": PASSWORD, "public_key": PUBLIC_KEY}), "utf-8")
        self.judge("judge-tf", "--plan", *(each / "terraform-aws" for each in folders))
        self.judge("judge-tf", existing / "terraform-aws")

    def test_cfn_lint_accepts_nested_stacks(self):
        folder = self.build("nested", *samples.TOUR, "-a", "nested-stacks") / "cloudformation"
        nested = list(folder.glob("stacks/*.yaml"))
        self.assertGreater(len(nested), 1)
        self.judge("judge-cfn", folder / "main.yaml", *nested)

    def test_the_shop_as_the_api_tells_it(self):
        shop = self.build("shop", *samples.SHOP)
        calls = [("deploy-tf", shop / "terraform-aws", f"db_password={PASSWORD}"),
                 ("deploy-cfn", shop / "cloudformation/main.yaml", f"DbPassword={PASSWORD}")]
        with concurrent.futures.ThreadPoolExecutor() as pool:
            by_terraform, by_template = pool.map(
                lambda call: json.loads(self.judge(*call).stdout)["resources"], calls)

        for found in (by_terraform, by_template):
            groups = {each["GroupId"]: each for each in found["AWS::EC2::SecurityGroup"] if name_of(each)}
            admitted = {(name_of(group), entry["FromPort"], entry["ToPort"], source)
                        for group in groups.values() for entry in group["IpPermissions"]
                        for source in [each["CidrIp"] for each in entry["IpRanges"]]
                        + [name_of(groups[each["GroupId"]]) for each in entry["UserIdGroupPairs"]]}
            self.assertEqual(admitted, {("web_server", 80, 80, "0.0.0.0/0"),
                                        ("orders.server", 5432, 5432, "web_server")})
            servers = {each["InstanceId"]: each for each in found["AWS::EC2::Instance"]}
            [uploads] = [each for each in found["AWS::EC2::Volume"] if each["Size"] == 47]
            [holder] = [servers[each["InstanceId"]] for each in uploads["Attachments"]]
            self.assertEqual(name_of(holder), "web_server")
            self.assertEqual(uploads["AvailabilityZone"], holder["Placement"]["AvailabilityZone"])

        # moto's CloudFormation leaves out an instance's groups and the association of an address.
        servers = {each["InstanceId"]: each for each in by_terraform["AWS::EC2::Instance"]}
        groups = {each["GroupId"]: name_of(each) for each in by_terraform["AWS::EC2::SecurityGroup"]}
        for server in servers.values():
            self.assertEqual([groups[each["GroupId"]] for each in server["SecurityGroups"]], [name_of(server)])
        public = {each.get("NetworkInterfaceId") for each in by_terraform["AWS::EC2::EIP"]}
        self.assertEqual([name_of(server) for server in servers.values() for each in server["NetworkInterfaces"]
                          if each["NetworkInterfaceId"] in public], ["web_server"])

    def test_a_secret_is_fetched_with_the_signature_that_botocore_would_give(self):
        secret, asked = "it's \"${x}\" %{y}\né\n\n", []

        class Mock(http.server.BaseHTTPRequestHandler):
            def answer(self, text):
                self.send_response(200)
                self.end_headers()
                self.wfile.write(text.encode())

            def do_PUT(self):
                self.answer("token")

            def do_GET(self):
                if self.headers["X-aws-ec2-metadata-token"] != "token":
                    self.send_error(401)
                elif self.path.endswith("/the-role"):
                    self.answer(json.dumps({"AccessKeyId": "id", "SecretAccessKey": "key", "Token": "session"}))
                else:
                    self.answer("the-role")

            def do_POST(self):
                asked.append(({key.lower(): value for key, value in self.headers.items()},
                              self.rfile.read(int(self.headers["Content-Length"])).decode()))
                self.answer(json.dumps({"SecretString": secret}))

            def log_message(self, *_):
                pass

        mock = http.server.HTTPServer(("127.0.0.1", 0), Mock)
        threading.Thread(target=mock.serve_forever, daemon=True).start()
        self.addCleanup(mock.server_close)
        self.addCleanup(mock.shutdown)
        url = f"http://127.0.0.1:{mock.server_port}"

        arn = "arn:aws:secretsmanager:eu-west-3:123456789012:secret:db-password-AbCdEf"
        script = user_data.scripts(self.build("shop", *samples.SHOP) / "cloudformation", {}, lambda _: arn)[0]
        function = re.search(r"^aws_secret\(\) \{.*?^PYTHON\n\}$", script, re.S | re.M)[0]
        for variable in ("AWS_EC2_METADATA_SERVICE_ENDPOINT", "AWS_ENDPOINT_URL"):
            self.assertIn(variable, function)
        done = self.command("bash", "-c", f"{function}\naws_secret {arn}", env={
            "PATH": os.defpath, "AWS_EC2_METADATA_SERVICE_ENDPOINT": url, "AWS_ENDPOINT_URL": url})
        self.assertEqual(done.stdout, secret)

        [(headers, body)] = asked
        self.assertEqual((headers["host"], json.loads(body)),
                         ("secretsmanager.eu-west-3.amazonaws.com", {"SecretId": arn}))
        names, signature = re.search(r"SignedHeaders=(.*), Signature=(.*)", headers["authorization"]).groups()
        signed = {name: headers[name] for name in names.split(";")}
        self.assertEqual(self.judge("offline", "python3", "-c", SIGN, json.dumps([signed, body])).stdout.strip(),
                         signature)
