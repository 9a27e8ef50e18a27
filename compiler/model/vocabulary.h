// The built-in names that passes give a meaning to. `stdlib/types/` defines them.
#pragma once

#include "compiler/support/symbol.h"

namespace mantus::types {

inline const Symbol kRoot{"tosca.nodes.Root"};
inline const Symbol kCompute{"tosca.nodes.Compute"};
inline const Symbol kNetwork{"tosca.nodes.network.Network"};
inline const Symbol kPort{"tosca.nodes.network.Port"};
inline const Symbol kBlockStorage{"tosca.nodes.Storage.BlockStorage"};
inline const Symbol kLoadBalancer{"tosca.nodes.LoadBalancer"};
inline const Symbol kContainer{"tosca.nodes.Container.Application"};
inline const Symbol kRouter{"mantus.nodes.Router"};
inline const Symbol kRouterInterface{"mantus.nodes.RouterInterface"};
inline const Symbol kFloatingIp{"mantus.nodes.FloatingIP"};
inline const Symbol kFirewallRule{"mantus.nodes.FirewallRule"};
inline const Symbol kManagedSql{"mantus.nodes.ManagedSql"};

inline const Symbol kEndpoint{"tosca.capabilities.Endpoint"};
inline const Symbol kPublicEndpoint{"tosca.capabilities.Endpoint.Public"};

inline const Symbol kDependsOn{"tosca.relationships.DependsOn"};
inline const Symbol kHostedOn{"tosca.relationships.HostedOn"};
inline const Symbol kConnectsTo{"tosca.relationships.ConnectsTo"};
inline const Symbol kAttachesTo{"tosca.relationships.AttachesTo"};
inline const Symbol kLinksTo{"tosca.relationships.network.LinksTo"};
inline const Symbol kBindsTo{"tosca.relationships.network.BindsTo"};

inline const Symbol kScaling{"tosca.policies.Scaling"};
inline const Symbol kExisting{"mantus.policies.Existing"};
inline const Symbol kOverride{"mantus.policies.Override"};

}  // namespace mantus::types
