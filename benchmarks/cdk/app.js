// app.js SERVERS.json OUTDIR [unvalidated]
// The flat topology, with an Aspect that gives each port an address as `floating-ip` does. It uses
// the lowest-level constructs and loads only the modules it needs, which is CDK's fastest way.
// `unvalidated` also turns off the check of its output against CloudFormation's schemas.
const fs = require("fs");
const { App, Aspects, CfnParameter, Fn, Stack } = require("aws-cdk-lib/core");
const ec2 = require("aws-cdk-lib/aws-ec2");

const [serversFile, outdir, mode] = process.argv.slice(2);
if (mode === "unvalidated") process.env.CDK_VALIDATION = "false";
const app = new App({
  outdir,
  analyticsReporting: false,
  stackTraces: false,
  treeMetadata: false,
  context: { "@aws-cdk/core:stackResourceLimit": 0 },
});
const stack = new Stack(app, "Main");
const availabilityZone = Fn.select(0, Fn.getAzs());
const imageId = new CfnParameter(stack, "Image", { type: "AWS::EC2::Image::Id" }).valueAsString;

const vpcId = new ec2.CfnVPC(stack, "Vpc", { cidrBlock: "10.0.0.0/16" }).ref;
const gatewayId = new ec2.CfnInternetGateway(stack, "Gateway").ref;
new ec2.CfnVPCGatewayAttachment(stack, "Attachment", { vpcId, internetGatewayId: gatewayId });
const routeTableId = new ec2.CfnRouteTable(stack, "Routes", { vpcId }).ref;
new ec2.CfnRoute(stack, "WayOut", { routeTableId, gatewayId, destinationCidrBlock: "0.0.0.0/0" });

const subnets = new Map();
function subnetOf({ network, cidr }) {
  if (!subnets.has(network)) {
    const name = `network_${network}`;
    const subnetId = new ec2.CfnSubnet(stack, name, { vpcId, availabilityZone, cidrBlock: cidr }).ref;
    new ec2.CfnSubnetRouteTableAssociation(stack, `${name}_leg`, { subnetId, routeTableId });
    subnets.set(network, subnetId);
  }
  return subnets.get(network);
}

for (const server of JSON.parse(fs.readFileSync(serversFile, "utf8"))) {
  const { name } = server;
  const port = new ec2.CfnNetworkInterface(stack, `${name}_port`, { subnetId: subnetOf(server) });
  const instance = new ec2.CfnInstance(stack, name, {
    imageId,
    instanceType: server.cpus > 2 ? "t3.xlarge" : "t3.large",
    networkInterfaces: [{ deviceIndex: "0", networkInterfaceId: port.ref }],
  });
  const volume = new ec2.CfnVolume(stack, `${name}_data`, {
    availabilityZone,
    encrypted: true,
    size: server.volume_gb,
  });
  new ec2.CfnVolumeAttachment(stack, `${name}_attachment`, {
    device: "/dev/sdf",
    instanceId: instance.ref,
    volumeId: volume.ref,
  });
}

Aspects.of(stack).add({
  visit(port) {
    if (!(port instanceof ec2.CfnNetworkInterface)) return;
    const address = new ec2.CfnEIP(port, "Address", { domain: "vpc" });
    new ec2.CfnEIPAssociation(port, "Association", {
      allocationId: address.attrAllocationId,
      networkInterfaceId: port.ref,
    });
  },
});
app.synth();
