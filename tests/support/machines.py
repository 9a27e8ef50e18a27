"""Small templates of servers, written as Python values, and the native types that they become."""

import yaml

from tests.support import native
from tests.support.mantus import Case

AWS = ("cloudformation", "terraform-aws")
OPENSTACK = ("hot", "terraform-openstack")
ENTRIES = ("AWS::EC2::SecurityGroupIngress", "aws_vpc_security_group_ingress_rule",
           "OS::Neutron::SecurityGroupRule", "openstack_networking_secgroup_rule_v2")
ROUTES = ("AWS::EC2::Route", "aws_route")
GATEWAYS = ("AWS::EC2::InternetGateway", "aws_internet_gateway")
SUBNETS = ("AWS::EC2::Subnet", "aws_subnet")
INSTANCES = ("AWS::EC2::Instance", "aws_instance")
ADMINS = "203.0.113.0/24"
DEBUG = ("-a", "debug", "--set", f"debug.admin_cidr={ADMINS}")


def node(kind, *requirements, **properties):
    return {"type": kind, "properties": properties, "requirements": list(requirements)}


def rule(server, *more, **properties):
    return node("mantus.nodes.FirewallRule", {"protects": server}, *more, **properties)


def software(server, *more):
    return {**node("tosca.nodes.WebServer", {"host": server}, *more),
            "capabilities": {"data_endpoint": {"properties": {"port": 8080}}},
            "interfaces": {"Standard": {"operations": {"create": "true\ntrue\n"}}}}


def marked(network, value):
    return {**network, "metadata": {"mantus.default": value}}


def leaves(resource):
    return [leaf for _, leaf in native.walk(resource.properties)]


SERVER = node("tosca.nodes.Compute")
NETWORK = node("tosca.nodes.network.Network", cidr="10.0.0.0/24")
ROUTED = {"net": NETWORK, "router": node("mantus.nodes.Router"),
          "leg": node("mantus.nodes.RouterInterface", {"routable": "net"}, {"router": "router"})}


class MachineCase(Case):
    def template(self, nodes, **sections):
        return self.write("t.yaml", yaml.safe_dump({
            "tosca_definitions_version": "tosca_simple_yaml_1_3",
            "topology_template": {"node_templates": nodes, **sections}}))

    def stacks(self, targets, *words):
        self.mantus("build", *words, "-t", ",".join(targets))
        return [native.load(self.folder / "out" / target) for target in targets]

    def said(self, target, nodes, status=0):
        return self.mantus("check", self.template(nodes), "-t", target, status=status).stderr
