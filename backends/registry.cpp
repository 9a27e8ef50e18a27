#include "backends/registry.h"

#include <array>

#include "backends/aws/functions.h"
#include "backends/cloudformation/boundaries.h"
#include "backends/cloudformation/cloudformation.h"
#include "backends/compose/compose.h"
#include "backends/edmm/edmm.h"
#include "backends/hot/hot.h"
#include "backends/kubernetes/kubernetes.h"
#include "backends/kubernetes/overlay.h"
#include "backends/occi/occi.h"
#include "backends/openstack/functions.h"
#include "backends/standards.h"
#include "backends/terraform/terraform.h"

namespace mantus {
namespace {

constexpr std::array kTargets{
    Target{.name = "hot",
           .provider = "openstack",
           .summary = "OpenStack Heat",
           .emit = emit_hot,
           .deploy = deploy_hot,
           .functions = openstack::functions},
    Target{.name = "cloudformation",
           .provider = "aws",
           .summary = "AWS CloudFormation",
           .emit = emit_cloudformation,
           .deploy = deploy_cloudformation,
           .lower = cloudformation::note_boundaries,
           .functions = aws::functions},
    Target{.name = "terraform-aws",
           .provider = "aws",
           .summary = "Terraform or OpenTofu for AWS",
           .emit = emit_terraform,
           .deploy = deploy_terraform,
           .functions = aws::functions,
           .alias = "terraform"},
    Target{.name = "terraform-google",
           .provider = "google",
           .summary = "Terraform or OpenTofu for Google Cloud",
           .emit = emit_terraform,
           .deploy = deploy_terraform},
    Target{.name = "terraform-azure",
           .provider = "azure",
           .summary = "Terraform or OpenTofu for Azure",
           .emit = emit_terraform,
           .deploy = deploy_terraform},
    Target{.name = "terraform-openstack",
           .provider = "openstack",
           .summary = "Terraform or OpenTofu for OpenStack",
           .emit = emit_terraform,
           .deploy = deploy_terraform,
           .functions = openstack::functions},
    Target{.name = "kubernetes",
           .provider = "kubernetes",
           .summary = "Kubernetes manifests",
           .emit = emit_kubernetes,
           .deploy = deploy_kubernetes,
           .lower = lower_kubernetes,
           .merge = containers::overridden},
    Target{.name = "compose",
           .provider = "compose",
           .summary = "Docker Compose",
           .emit = emit_compose,
           .deploy = deploy_compose,
           .lower = lower_compose},
    Target{.name = "edmm",
           .provider = "edmm",
           .summary = "The Essential Deployment Metamodel, in YAML",
           .emit = emit_edmm,
           .deploy = deploy_edmm,
           .lower = lower_edmm},
    Target{.name = "occi",
           .provider = "occi",
           .summary = "The Open Cloud Computing Interface 1.2, in JSON",
           .emit = occi::emit,
           .deploy = occi::deploy,
           .lower = pin_known_inputs,
           .functions = occi::functions},
};

}  // namespace

std::span<const Target> all_targets() { return kTargets; }

std::vector<Symbol> target_names() {
  std::vector<Symbol> names;
  for (const Target& target : kTargets) names.emplace_back(target.name);
  return names;
}

const Target* find_target(std::string_view name) {
  for (const Target& target : kTargets) {
    if (name == target.name || (name == target.alias && !name.empty())) return &target;
  }
  return nullptr;
}

}  // namespace mantus
