import { Envelopes } from '@muster/bus';
import { Db, Sealer } from '@muster/db';
import { Idempotency, PolicyChanges } from '@muster/gateway-kit';
import { provide } from '@muster/service-kit';
import { Module } from '@nestjs/common';
import { CatalogController } from './catalog.controller.ts';
import { CatalogService } from './catalog.service.ts';
import { ProviderChecksController } from './provider-checks.controller.ts';
import { ProviderChecksService } from './provider-checks.service.ts';
import { ProviderModelsController } from './provider-models.controller.ts';
import { ProviderModelsService } from './provider-models.service.ts';
import { ProvidersController } from './providers.controller.ts';
import { ProvidersService } from './providers.service.ts';
import { SettingsController } from './settings.controller.ts';
import { SettingsService } from './settings.service.ts';

@Module({
  controllers: [
    CatalogController,
    ProviderChecksController,
    ProviderModelsController,
    ProvidersController,
    SettingsController,
  ],
  providers: [
    provide(CatalogService, [Db, Sealer, PolicyChanges]),
    provide(ProviderChecksService, [Db, Envelopes]),
    provide(ProviderModelsService, [Db, Sealer, Envelopes, PolicyChanges, Idempotency]),
    provide(ProvidersService, [Db, Sealer, Envelopes, PolicyChanges, Idempotency]),
    provide(SettingsService, [Db, PolicyChanges]),
  ],
})
export class ModelsModule {}
