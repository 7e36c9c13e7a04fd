import { Db, Sealer } from '@muster/db';
import { SavedFilesService, SessionsModule } from '@muster/features/sessions/gateway';
import { OtherOrigins, RightsWatch, RunnerStreams, Site } from '@muster/gateway-kit';
import { LOGGER, provide, register } from '@muster/service-kit';
import { Module } from '@nestjs/common';
import { FilePreviews } from './file-previews.ts';
import { Forwarder } from './forwarder.ts';
import { PreviewOrigins } from './preview-origins.ts';
import { PreviewTokens } from './preview-tokens.ts';
import { PreviewsController } from './previews.controller.ts';
import { PreviewSettings } from './settings.ts';

@Module({
  imports: [SessionsModule],
  controllers: [PreviewsController],
  providers: [
    PreviewSettings,
    provide(PreviewTokens, [Db, Sealer, Site, PreviewSettings]),
    provide(Forwarder, [Db, RunnerStreams]),
    provide(FilePreviews, [SavedFilesService]),
    provide(PreviewOrigins, [Db, Site, RightsWatch, LOGGER, PreviewSettings, PreviewTokens, Forwarder, FilePreviews]),
    register(OtherOrigins, [PreviewOrigins], (origins) => origins),
  ],
})
export class PreviewsModule {}
