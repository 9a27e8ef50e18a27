"""Each reference in the output leads to the kind of resource that its field takes."""

from tests.support import native, samples
from tests.support.kinds import wrong_references
from tests.support.mantus import Case

# A network where its subnet belongs: the commonest slip, and each target's judge accepts it.
SLIPS = {
    "hot": ("OS::Neutron::RouterInterface", "subnet", "OS::Neutron::Net"),
    "terraform-openstack": ("openstack_networking_router_interface_v2", "subnet_id",
                            "openstack_networking_network_v2"),
    "cloudformation": ("AWS::EC2::NatGateway", "SubnetId", "AWS::EC2::VPC"),
    "terraform-aws": ("aws_nat_gateway", "subnet_id", "aws_vpc"),
    "terraform-google": ("google_compute_address", "subnetwork", "google_compute_network"),
    "terraform-azure": ("azurerm_subnet_nat_gateway_association", "subnet_id", "azurerm_virtual_network"),
}


class ReferenceKinds(Case):
    def build(self, target, words):
        self.mantus("build", *words, "-t", target, "--replace", "*")
        return native.load(self.folder / "out" / target)

    def test_samples(self):
        for target in native.MACHINE_TARGETS:
            chosen = [samples.SHOP, samples.TOUR, samples.OVERCLOUD, samples.TIERS]
            if target not in ("hot", "terraform-openstack"):
                chosen.append(samples.SERVICES)
            if target in ("terraform-google", "terraform-azure"):
                chosen.append(samples.EXISTING)
            for words in chosen:
                with self.subTest(target, template=words[0].name):
                    self.assertEqual(list(wrong_references(target, self.build(target, words))), [])

    def test_a_slip_is_caught(self):
        for target, (owner, field, kind) in SLIPS.items():
            with self.subTest(target):
                stack = self.build(target, samples.SHOP)
                stack.of(owner)[0].properties[field] = native.Ref(stack.of(kind)[0].address)
                fault, = wrong_references(target, stack)
                self.assertRegex(fault, f"{field} is (net|network|vpc|virtualnetwork), not subnet")
