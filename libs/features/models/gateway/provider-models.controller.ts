import { type Page, type Provider, type ProviderModel, providerRoutes } from '@muster/contracts';
import type { Call } from '@muster/gateway-kit';
import { Handle } from '@muster/gateway-kit';
import { Controller, Inject } from '@nestjs/common';
import { ProviderModelsService } from './provider-models.service.ts';

@Controller()
export class ProviderModelsController {
  constructor(@Inject(ProviderModelsService) private readonly providerModels: ProviderModelsService) {}

  @Handle(providerRoutes.listModels)
  list(call: Call<typeof providerRoutes.listModels>): Promise<Page<ProviderModel>> {
    return this.providerModels.list(call);
  }

  @Handle(providerRoutes.addModel)
  add(call: Call<typeof providerRoutes.addModel>): Promise<ProviderModel> {
    return this.providerModels.add(call);
  }

  @Handle(providerRoutes.getModel)
  get(call: Call<typeof providerRoutes.getModel>): Promise<ProviderModel> {
    return this.providerModels.get(call);
  }

  @Handle(providerRoutes.updateModel)
  update(call: Call<typeof providerRoutes.updateModel>): Promise<ProviderModel> {
    return this.providerModels.update(call);
  }

  @Handle(providerRoutes.discoverModels)
  discover(call: Call<typeof providerRoutes.discoverModels>): Promise<Provider> {
    return this.providerModels.discover(call);
  }

  @Handle(providerRoutes.removeModel)
  remove(call: Call<typeof providerRoutes.removeModel>): Promise<Provider> {
    return this.providerModels.remove(call);
  }
}
